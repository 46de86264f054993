package dev.sweepyard.config;

/** What a process does. */
public enum Role {
    COORDINATOR,
    REDUCER,
    WORKER
}
