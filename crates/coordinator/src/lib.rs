//! The gRPC services: scheduling, counting and audit.
