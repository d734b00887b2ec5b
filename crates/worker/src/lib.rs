//! Leases tickets, plays them on rayon and uploads the results.
