/// A table whose first column names its rows, and whose last is words.
pub struct TextTable {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// A part of a report, as plain text or Markdown.
pub enum Block {
    Title(String),
    Paragraph(String),
    /// Sentences, each under a label.
    Notes(Vec<(String, String)>),
    Table(TextTable),
}
