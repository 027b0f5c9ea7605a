//! A client of an IEEE 1275 PROM.
