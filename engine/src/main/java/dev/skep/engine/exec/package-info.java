/** Physical plans, their operators, the task scheduler and the write job. */
package dev.skep.engine.exec;
