//! Plans, leases, results and blobs in SQLite or PostgreSQL.
