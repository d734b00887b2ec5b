//! Reports as text and HTML, and exports.
