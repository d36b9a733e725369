//! Test results as JUnit XML, which CI servers read.

use std::io;
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

pub struct Case {
    pub name: String,
    /// From the project's folder.
    pub file: String,
    pub time: Duration,
    /// Whether it has errors or was stopped, so that its checks were not all made.
    pub is_error: bool,
    /// A line for each thing that went wrong.
    pub troubles: Vec<String>,
}

pub fn xml(project: &str, cases: &[Case]) -> io::Result<Vec<u8>> {
    let failed = |is_error| {
        cases.iter().filter(|case| !case.troubles.is_empty() && case.is_error == is_error).count().to_string()
    };
    let totals = [
        ("name", allowed(project)),
        ("tests", cases.len().to_string()),
        ("failures", failed(false)),
        ("errors", failed(true)),
        ("time", seconds(cases.iter().map(|case| case.time).sum())),
    ];
    let totals = || totals.iter().map(|(key, value)| (*key, value.as_str()));
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer.create_element("testsuites").with_attributes(totals()).write_inner_content(|writer| {
        let suite = writer.create_element("testsuite").with_attributes(totals());
        suite
            .write_inner_content(|writer| cases.iter().try_for_each(|it| case(writer, project, it)))
            .map(drop)
    })?;
    let mut bytes = writer.into_inner();
    bytes.push(b'\n');
    Ok(bytes)
}

fn case(writer: &mut Writer<Vec<u8>>, project: &str, case: &Case) -> io::Result<()> {
    let element = writer.create_element("testcase").with_attributes([
        ("name", allowed(&case.name).as_str()),
        ("classname", allowed(project).as_str()),
        ("file", allowed(&case.file).as_str()),
        ("time", seconds(case.time).as_str()),
    ]);
    let Some(first) = case.troubles.first() else { return element.write_empty().map(drop) };
    let trouble = |writer: &mut Writer<Vec<u8>>| {
        writer
            .create_element(if case.is_error { "error" } else { "failure" })
            .with_attribute(("message", allowed(first).as_str()))
            .write_text_content(BytesText::new(&allowed(&case.troubles.join("\n"))))
            .map(drop)
    };
    element.write_inner_content(trouble).map(drop)
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

/// XML 1.0 cannot hold most control characters, even escaped.
fn allowed(text: &str) -> String {
    text.replace(
        |c| matches!(c, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}
