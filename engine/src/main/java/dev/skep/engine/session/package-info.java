/** The engine's front door: an engine for each warehouse, and a session for each connection. */
package dev.skep.engine.session;
