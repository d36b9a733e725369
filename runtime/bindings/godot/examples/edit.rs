//! Stands in for the editor in the addon's tests: `edit ADDRESS TOKEN BUNDLE` sends an edit over the live link. It ends
//! with the link, and fails unless the game has sent its recording.

use std::error::Error;
use std::time::Duration;

use gasworks_link::Attachment;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [address, token, bundle] = &arguments[..] else {
        return Err("usage: edit ADDRESS TOKEN BUNDLE".into());
    };
    let game = Attachment::new(address, token)?;
    game.send_bundle(std::fs::read(bundle)?);
    let mut recorded = 0;
    loop {
        let news = game.take_news();
        recorded += news.recorded.len();
        match (news.refusal, news.end) {
            (Some(why), _) => return Err(why.into()),
            (_, Some(_)) if recorded > 0 => return Ok(()),
            (_, Some(trouble)) => return Err(format!("nothing was recorded: {trouble:?}").into()),
            _ => std::thread::sleep(Duration::from_millis(5)),
        }
    }
}
