use crate::Fault;

pub(super) fn number<T: std::str::FromStr>(text: &str, what: &str) -> Result<T, Fault> {
    text.parse().map_err(|_| {
        Fault::new(format_args!("`{text}` is not {what}"), "give a whole number that a game could reach")
    })
}
