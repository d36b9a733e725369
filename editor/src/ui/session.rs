use serde::{Deserialize, Serialize};

use super::sweep::StoredSetup;

/// How a project was left, for when it is next opened. Any file that it names may have gone by then.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    /// The project's, for the start page.
    pub name: String,
    pub tabs: Vec<String>,
    pub active: Option<String>,
    pub sweep: StoredSetup,
    /// The page of the manual that was open beside it.
    pub manual: Option<String>,
}
