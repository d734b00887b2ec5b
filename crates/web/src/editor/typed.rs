//! Between what a person types into a field and a key's value.

use serde_json::Value;

/// A budget of fewer nodes is more likely the thousands of a larger one.
const LEAST_LIKELY_NODES: u64 = 20;

/// As a field shows it. [`value`] reads that back.
pub fn shown(value: &Value) -> String {
    let is_word =
        |item: &Value| item.is_number() || item.as_str().is_some_and(|text| !text.contains([' ', '-']));
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.iter().all(is_word) => Vec::from_iter(items.iter().map(shown)).join(" "),
        other => toml::Value::try_from(other).map(|value| value.to_string()).unwrap_or_default(),
    }
}

/// Null for an empty field. What is no other value stays text, so that the file's own reader says what is wrong with it.
pub fn value(typed: &str) -> Value {
    let typed = typed.trim();
    let numbers = typed.split([' ', ',']).filter(|it| !it.is_empty()).map(|it| it.parse::<u64>().ok());
    match (typed.parse::<toml::Value>(), numbers.collect::<Option<Vec<u64>>>()) {
        _ if typed.is_empty() => Value::Null,
        (Ok(value), _) if !value.is_datetime() => serde_json::to_value(value).unwrap_or_default(),
        (_, Some(numbers)) if !numbers.is_empty() => numbers.into(),
        _ => typed.into(),
    }
}

/// Values with commas between them, or a list as TOML has it.
pub fn list(typed: &str) -> Value {
    let items = || typed.split(',').map(value).filter(|item| !item.is_null());
    match typed.trim().chars().next() {
        None => Value::Null,
        Some('[') => value(typed),
        Some(_) => items().collect(),
    }
}

/// As [`list`] reads it back.
pub fn listed(values: &Value) -> String {
    let commas = Vec::from_iter(values.as_array().into_iter().flatten().map(shown)).join(", ");
    if list(&commas) == *values || values.as_array().is_some_and(Vec::is_empty) {
        commas
    } else {
        toml::Value::try_from(values).map(|it| it.to_string()).unwrap_or_default()
    }
}

pub fn text(typed: &str) -> Value {
    if typed.trim().is_empty() { Value::Null } else { typed.into() }
}

/// `2000`, `2,000` or `2 000`.
pub fn count(typed: &str) -> Value {
    grouped(typed.trim(), &[',', ' ', '.', '_', '\'']).map_or_else(|| text(typed), Value::from)
}

/// `0.05`, `0,05` or `5%`.
pub fn fraction(typed: &str) -> Value {
    let (digits, scale) = typed.trim().strip_suffix('%').map_or((typed, 1.0), |percent| (percent, 100.0));
    let number = digits.trim().replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite());
    number.map_or_else(|| text(typed), |number| (number / scale).into())
}

/// One budget or several. The error says why the text could mean either.
pub fn budgets(typed: &str) -> Result<Value, String> {
    let mut all = Vec::new();
    for word in typed.split([' ', ';']).map(|word| word.trim_matches(',')).filter(|word| !word.is_empty()) {
        let parts: Option<Vec<u64>> =
            word.split(',').map(|part| part.parse().ok().filter(|_| !part.starts_with('0'))).collect();
        let ladder =
            parts.filter(|parts| parts.len() > 1 && parts[0] >= LEAST_LIKELY_NODES && parts.is_sorted());
        match (grouped(word, &[',']), ladder) {
            (Some(whole), Some(_)) => {
                return Err(format!(
                    "“{word}” could be one budget or several: write {whole}, or {}.",
                    word.replace(',', " ")
                ));
            }
            (Some(whole), None) => all.push(whole),
            (None, Some(ladder)) => all.extend(ladder),
            (None, None) => return Ok(text(typed)),
        }
    }
    Ok(match all[..] {
        [] => Value::Null,
        [only] => only.into(),
        _ => all.into(),
    })
}

/// A whole number, whose thousands may be set apart.
fn grouped(text: &str, marks: &[char]) -> Option<u64> {
    let groups = Vec::from_iter(text.split(marks));
    let is_sound =
        groups.len() == 1 || (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|it| it.len() == 3);
    groups.concat().parse().ok().filter(|_| is_sound)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them_and_never_guessed() {
        assert_eq!(
            ["2,000", "2 000", "2000", "2,00", ""].map(count),
            [json!(2000), json!(2000), json!(2000), json!("2,00"), json!(null)]
        );
        assert_eq!(["0,05", "5 %", "wide"].map(fraction), [json!(0.05), json!(0.05), json!("wide")]);
        let read = ["2,000", "2,500", "200, 500", "500,2000", "1,000 16,000", "many"]
            .map(|typed| budgets(typed).unwrap());
        assert_eq!(
            read,
            [
                json!(2000),
                json!(2500),
                json!([200, 500]),
                json!([500, 2000]),
                json!([1000, 16000]),
                json!("many")
            ]
        );
        assert_eq!(
            budgets("200,500").unwrap_err(),
            "“200,500” could be one budget or several: write 200500, or 200 500."
        );
    }

    #[test]
    fn an_emptied_list_leaves_its_field_empty() {
        assert_eq!([json!([]), json!(["N", "NW"])].each_ref().map(listed), ["", "N, NW"]);
    }

    #[test]
    fn a_value_reads_back_from_its_field() {
        for written in [
            json!("*8 d4"),
            json!(2),
            json!([1, 2]),
            json!(["Ke1-g1 Rh1-f1"]),
            json!({ "row": 4 }),
            json!(0.5),
        ] {
            assert_eq!(value(&shown(&written)), written);
        }
    }
}
