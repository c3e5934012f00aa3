/** Error conditions with their SQLStates, and the wording that many errors share. */
package dev.skep.engine.error;
