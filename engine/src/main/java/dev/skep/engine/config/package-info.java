/** Settings: those of an engine, which a URL fixes, and those of a session, which SET changes. */
package dev.skep.engine.config;
