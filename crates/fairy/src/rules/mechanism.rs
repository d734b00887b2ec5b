use super::assumption::Assumption;
use super::filters::{ListFilter, PieceFilter};

/// What a mechanism that is in use declares about itself. It names no other mechanism: two conflict if one rules
/// out what the other needs.
pub(crate) struct Mechanism {
    pub rules_out: Vec<Assumption>,
    /// Each with the reason that a user is given.
    pub needs: Vec<(Assumption, &'static str)>,
    /// Why its own values cannot work, with any other keys that are to blame.
    pub fault: Option<(&'static [&'static str], &'static str)>,
    pub piece_filters: Vec<PieceFilter>,
    pub list_filters: Vec<ListFilter>,
}

impl Mechanism {
    pub fn ruling_out(assumptions: &[Assumption]) -> Mechanism {
        Mechanism {
            rules_out: assumptions.to_vec(),
            needs: Vec::new(),
            fault: None,
            piece_filters: Vec::new(),
            list_filters: Vec::new(),
        }
    }

    /// One that filters a piece's moves, and so its checks.
    pub fn filtering_piece(filter: PieceFilter) -> Mechanism {
        let assumptions = [Assumption::PlainRoutes, Assumption::PlainChecks];
        Mechanism { piece_filters: vec![filter], ..Mechanism::ruling_out(&assumptions) }
    }

    /// One that compares a side's moves, if it has any filter.
    pub fn filtering_list(filters: &[ListFilter]) -> Mechanism {
        let mechanism = Mechanism { list_filters: filters.to_vec(), ..Mechanism::ruling_out(&[]) };
        mechanism.rules_out_if(!filters.is_empty(), &[Assumption::IndependentMoves])
    }

    pub fn rules_out(self, assumptions: &[Assumption]) -> Mechanism {
        self.rules_out_if(true, assumptions)
    }

    pub fn rules_out_if(mut self, condition: bool, assumptions: &[Assumption]) -> Mechanism {
        self.rules_out.extend(assumptions.iter().filter(|_| condition));
        self
    }

    /// No other mechanism may rule these out.
    pub fn needs(mut self, assumptions: &[Assumption], reason: &'static str) -> Mechanism {
        self.needs.extend(assumptions.iter().map(|&assumption| (assumption, reason)));
        self
    }

    pub fn refused_if(
        self,
        is_faulty: bool,
        keys: &'static [&'static str],
        reason: &'static str,
    ) -> Mechanism {
        Mechanism { fault: self.fault.or(is_faulty.then_some((keys, reason))), ..self }
    }
}
