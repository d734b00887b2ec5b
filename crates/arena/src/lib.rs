//! Does a ticket: referees players, fits weights, proves.
