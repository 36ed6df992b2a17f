//! The real binaries, through real sockets and real clients. One test program, so that it links once.

mod arc;
mod arc_client;
mod arc_storage;
mod bad_input;
mod benchmarks;
mod colorsort;
mod databases;
mod earned_scores;
mod formats;
mod graphql;
mod guards;
mod harness;
mod horizon;
mod layers;
mod leaks;
mod mcp;
mod mcp_faults;
mod mcp_protocol;
mod mishaps;
mod names;
mod openapi;
mod openenv;
mod operators;
#[cfg(unix)]
mod postgres_tls;
mod provider;
mod replays;
mod report;
mod rest;
mod runner;
#[cfg(unix)]
mod runner_command;
mod runner_mock;
mod runner_providers;
mod runner_results;
mod solving;
mod storage;
#[cfg(unix)]
mod terminal;
mod training;
mod web;
