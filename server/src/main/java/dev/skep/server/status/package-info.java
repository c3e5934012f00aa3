/** The status pages, the metrics and the health check. */
package dev.skep.server.status;
