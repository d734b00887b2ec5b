//! The generated gRPC messages and their conversions.
