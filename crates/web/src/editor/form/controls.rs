//! The controls. Each names its edit in `data-op` and `data-key`, and its box the path of the key whose faults it shows.

use maud::{Markup, html};

pub struct Control<'a> {
    pub op: &'a str,
    pub key: &'a str,
    pub label: &'a str,
    pub help: &'a str,
    /// The path in the file, if that is not `key`.
    pub path: Option<String>,
}

pub fn control<'a>(op: &'a str, key: &'a str, label: &'a str) -> Control<'a> {
    Control { op, key, label, help: "", path: None }
}

impl<'a> Control<'a> {
    pub fn help(self, help: &'a str) -> Self {
        Control { help, ..self }
    }

    pub fn at(self, path: String) -> Self {
        Control { path: Some(path), ..self }
    }

    pub fn input(&self, value: &str, placeholder: &str) -> Markup {
        self.boxed(html! {
            input id=(self.id()) data-op=(self.op) data-key=(self.key) value=(value) placeholder=(placeholder)
                autocomplete="off" autocapitalize="off" spellcheck="false";
        })
    }

    /// `options` are values, each with its label.
    pub fn select<V: AsRef<str>, L: AsRef<str>>(
        &self,
        chosen: &str,
        options: impl IntoIterator<Item = (V, L)>,
    ) -> Markup {
        self.menu(self::options(chosen, options))
    }

    pub fn menu(&self, options: Markup) -> Markup {
        self.boxed(html! { select id=(self.id()) data-op=(self.op) data-key=(self.key) autocomplete="off" { (options) } })
    }

    pub fn checkbox(&self, is_checked: bool) -> Markup {
        html! { label { input id=(self.id()) type="checkbox" data-op=(self.op) data-key=(self.key) value="true" checked[is_checked]; " " (self.label) } }
    }

    pub fn button(&self, is_enabled: bool) -> Markup {
        html! { button id=(self.id()) data-op=(self.op) data-key=(self.key) disabled[!is_enabled] { (self.label) } }
    }

    fn id(&self) -> String {
        match (self.op, self.key) {
            (op, "") => op.to_owned(),
            (op @ ("view" | "piece" | "rule" | "remove"), key) => format!("{op}-{key}"),
            (_, key) => key.replace('.', "-"),
        }
    }

    fn boxed(&self, control: Markup) -> Markup {
        html! {
            div #{ (self.id()) "-box" } data-path=(self.path.as_deref().unwrap_or(self.key).to_lowercase()) {
                label.field { (self.label) (control) @if !self.help.is_empty() { small { (self.help) } } }
            }
        }
    }
}

/// A value that the file has and the menu lacks is shown too.
pub fn options<V: AsRef<str>, L: AsRef<str>>(
    chosen: &str,
    options: impl IntoIterator<Item = (V, L)>,
) -> Markup {
    let options = Vec::from_iter(options);
    let is_chosen = |value: &V| value.as_ref().eq_ignore_ascii_case(chosen);
    html! {
        @for (value, label) in &options { option value=(value.as_ref()) selected[is_chosen(value)] { (label.as_ref()) } }
        @if !chosen.is_empty() && !options.iter().any(|(value, _)| is_chosen(value)) { option selected { (chosen) } }
    }
}

/// A key or one of its words, for people.
pub fn in_words(name: &str) -> String {
    bismar_report::words::capitalised(&name.replace(['_', '-'], " "))
}
