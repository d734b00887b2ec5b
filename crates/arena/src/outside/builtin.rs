//! What other programs call a game: its own file's names, or those of the built-in variant with its rules.

use bismar_ticket::Outside;
use bismar_variants::{Family, Variant};

/// The built-in variant that equals `variant`, or else the first that differs only in its start.
pub(super) fn with_rules_of(variant: &Variant) -> Option<&'static Variant> {
    let all = || Variant::builtins().iter();
    let equal = all().find(|builtin| builtin.definition() == variant.definition());
    equal.or_else(|| all().find(|builtin| builtin.has_rules_of(variant)))
}

/// The first of the game's names in `protocol` that the engine knows. `option` lets an experiment give another.
pub(super) fn name_in<'a>(
    protocol: &str,
    player: &'a Outside,
    variant: &Variant,
    option: &str,
    is_known: impl Fn(&str) -> bool,
) -> Result<&'a str, String> {
    let own = player.names.get(protocol).map(Vec::as_slice).unwrap_or_default();
    if let Some(name) = own.iter().find(|name| is_known(name)) {
        return Ok(name);
    }
    let remedy = format!("if it plays this game, put its name for it in `params` as `{option}`");
    let builtin = with_rules_of(variant).ok_or(match own.first() {
        Some(name) => format!("it does not list `{name}` among its variants: {remedy}"),
        None => format!("these rules are no built-in variant's: {remedy}"),
    })?;
    let mut names = builtin.about().names.get(protocol).into_iter().flatten().map(String::as_str);
    let id = (builtin.family() == Family::Tafl).then(|| builtin.id());
    let name = names.find(|name| is_known(name)).or(id.filter(|id| is_known(id)));
    name.ok_or(format!("it does not list `{}` among its variants: {remedy}", builtin.id()))
}
