/** Logical plans: immutable, resolved and typed. */
package dev.skep.engine.plan;
