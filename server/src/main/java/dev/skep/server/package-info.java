/** Starts and stops a server: puts the protocols and the status pages on top of one set of logins and sessions. */
package dev.skep.server;
