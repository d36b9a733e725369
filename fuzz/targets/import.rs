//! A file is refused whole, or else leaves a sound project that a second import does not change. The first byte
//! chooses the options, and whether the rest is the file or the sheet of a workbook.
#![no_main]

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use gasworks_fuzz::content;
use gasworks_import::{Decimal, Kind, Levels, Options, import};
use gasworks_schemas::Project;

const IN_WORKBOOK: u8 = 1 << 7;

const FILES: [&str; 11] = [
    "[/Script/GameplayTags.GameplayTagsSettings]\n+GameplayTagList=(Tag=\"A.B\",DevComment=\"a \\\"b\\\"\")\n\
     +GameplayTagRedirects=(OldTagName=\"Old\",NewTagName=\"A.B\")\n-GameplayTagList=(Tag=\"C\")\n!GameplayTagList=",
    "Name,Tag,DevComment\n0,State.Alive,\"a, b\"\n1,State.New.01,\n",
    r#"[{"Name": "0", "Tag": "A.B", "DevComment": "\u00e9"}]"#,
    "---,1,5.5,10\nGrowth,10,30,80\nIce.Bolt,4,,9\n",
    "sep=;\r\nTitle\r\n\r\nLevel;Fire;Ice\r\nLv1;1.234,5;50%\r\nLevel 2;1 234,5;1e3\r\n",
    r#"[{"Name": "Fire", "10": 80, "1": 10.5}, {"Name": "Growth", "1": "4"}]"#,
    "---,BaseValue,MinValue,MaxValue,DerivedAttributeInfo,bCanStack\nVitals.Health,1000,0,5000,,False\nNew.Mana,5,0,1,,\n",
    r#"[{"Name": "Caster.Luck", "BaseValue": 3, "MinValue": 0, "MaxValue": 0}]"#,
    "Name\tMax Health\tMove.Speed\tDescription\nGoblin\t120\t1.5\tIn packs\nHero\t2500\t\t\n",
    "Attribute|Hero|Troll\nHealth|5|6\nSpeed|7|\nTotal|12|6\n",
    "\u{feff}Name,1,2\n'=Fire,\"1,234\",2\nFeu ardent é,3,4\n",
];

const SHEET: &str = r#"<row r="1"><c r="A1" t="inlineStr"><is><t>Name</t></is></c><c r="B1"><v>1</v></c></row>
<row><c r="A2" t="s"><v>0</v></c><c r="B2" s="0"><f t="shared" si="0" ref="B2:C2">A1</f><v>2.5</v></c></row>"#;

static PROJECT: LazyLock<Project> = LazyLock::new(content::small_project);

fn workbook(rows: &[u8]) -> Vec<u8> {
    const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind: &str, to: &str| {
        format!(
            r#"<Relationships><Relationship Id="a" Type="{RELATION}/{kind}" Target="{to}"/></Relationships>"#
        )
    };
    let book =
        format!(r#"<workbook xmlns:r="{RELATION}"><sheets><sheet name="One" r:id="a"/></sheets></workbook>"#);
    let parts: [(&str, Vec<u8>); 5] = [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml").into()),
        ("xl/workbook.xml", book.into()),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "one.xml").into()),
        ("xl/sharedStrings.xml", b"<sst><si><t>Fire</t></si></sst>".into()),
        ("xl/one.xml", [b"<worksheet><sheetData>", rows, b"</sheetData></worksheet>"].concat()),
    ];
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (path, bytes) in parts {
        archive.start_file(path, stored).expect("memory can be written");
        archive.write_all(&bytes).expect("memory can be written");
    }
    archive.finish().expect("memory can be written").into_inner()
}

fn seeds() -> Vec<Vec<u8>> {
    let utf16 = FILES[3].encode_utf16().flat_map(u16::to_le_bytes).collect();
    let whole_workbook = workbook(SHEET.as_bytes());
    assert!(!import("Table", &whole_workbook, &Options::default(), &PROJECT).has_failed());
    let files = FILES.map(Vec::from).into_iter().chain([utf16, whole_workbook]);
    files.map(|file| [vec![0], file].concat()).chain([[&[IN_WORKBOOK], SHEET.as_bytes()].concat()]).collect()
}

fn options(bits: u8) -> Options {
    let pick = |shift: u8| usize::from(bits >> shift & 3);
    Options {
        kind: [None, Some(Kind::Tags), Some(Kind::Curves), Some(Kind::Attributes)][pick(0)],
        decimal: [None, None, Some(Decimal::Point), Some(Decimal::Comma)][pick(2)],
        levels: [None, None, Some(Levels::Across), Some(Levels::Down)][pick(4)],
        template: (bits & 1 << 6 != 0).then(|| "Hero".to_owned()),
        // Else most tables would stop at a question.
        replace: true,
        first_levels: true,
        ..Options::default()
    }
}

libfuzzer_sys::fuzz_target!(init: content::seed("import", seeds), |data: &[u8]| {
    let Some((bits, rest)) = data.split_first() else { return };
    let (file, options) = (if bits & IN_WORKBOOK == 0 { rest.to_vec() } else { workbook(rest) }, options(*bits));
    let first = import("Table", &file, &options, &PROJECT);
    if first.has_failed() {
        return assert!(first.files.is_empty());
    }
    let mut project = PROJECT.clone();
    first.files.into_iter().for_each(|file| project.insert(file));
    assert_eq!(project.check().iter().find(|problem| problem.is_error()), None);
    let again = import("Table", &file, &options, &project);
    assert!(!again.has_failed() && again.files.is_empty(), "{again:?}");
});
