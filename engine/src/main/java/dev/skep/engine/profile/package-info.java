/** Phase times and task figures, for EXPLAIN ANALYZE. */
package dev.skep.engine.profile;
