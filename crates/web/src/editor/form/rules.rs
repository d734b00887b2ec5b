//! A control for each rule.

use bismar_variants::{Choice, Switch};
use maud::{Markup, html};
use serde_json::Value;

use super::controls::{control, in_words, options};
use crate::editor::array::SHAPING;
use crate::editor::file::File;
use crate::editor::subject::Subject;
use crate::editor::typed::shown;
use crate::editor::view::View;

/// These have controls of their own.
const ELSEWHERE: [&str; 5] = ["pieces", "files", "ranks", "shape", "size"];

pub fn rules(file: &File, subject: &Subject, view: &View) -> Markup {
    let is_sought = |switch: &Switch| {
        let text = format!("{} {} {:?}", in_words(switch.key), switch.help, switch.choice).to_lowercase();
        !ELSEWHERE.contains(&switch.key)
            && view.find.to_lowercase().split_whitespace().all(|word| text.contains(word))
    };
    html! {
        div #rules-box {
            (control("view", "find", "Find a rule").input(&view.find, ""))
            .rules.scroll {
                @for switch in subject.sketch.switches().into_iter().filter(is_sought) {
                    @let path = subject.path(&format!("rules.{}", switch.key));
                    @let written = Some(file.get(&path)).filter(|value| !value.is_null());
                    div #{ "rule-" (switch.key) } .changed[written.is_some()] data-path=(path) {
                        span { b { (in_words(switch.key)) } small { (switch.help) } }
                        // `false` stands for the default.
                        (rule(&switch, written.filter(|value| **value != false || switch.choice == Choice::Bool).unwrap_or(&switch.value)))
                    }
                }
            }
        }
    }
}

fn rule(Switch { key, choice, .. }: &Switch, value: &Value) -> Markup {
    let (label, text) = (in_words(key), shown(value));
    let menu = |options: Markup| html! { select data-op="rule" data-key=(key) aria-label=(label) autocomplete="off" { (options) } };
    match choice {
        Choice::OneOf(words) => menu(options(&text, words.iter().map(|word| (word, in_words(word))))),
        Choice::Bool => menu(options(&text, [("true", "Yes"), ("false", "No")])),
        Choice::SetOf(words) => html! {
            .row role="group" aria-label=(label) {
                @for word in words {
                    label { input type="checkbox" data-op="rule" data-key=(key) value=(word) checked[text.to_lowercase().contains(word)]; " " (word) }
                }
            }
        },
        _ => html! {
            input data-op="rule" data-key=(key) data-when-done[SHAPING.contains(key)] value=(if text == "-" { "" } else { &text }) placeholder="none" aria-label=(label)
                list={ "words-" (key) } autocomplete="off" autocapitalize="off" spellcheck="false";
            @if let Choice::WordOrRegion(words) = choice { datalist #{ "words-" (key) } { @for word in words { option value=(word) {} } } }
        },
    }
}
