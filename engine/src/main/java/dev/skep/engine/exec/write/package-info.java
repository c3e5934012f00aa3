/** The write job: tasks, their attempts, and the commit or abort of a connector's batch write. */
package dev.skep.engine.exec.write;
