/** Admits HTTP requests, hands each to its route, and notices when a waiting client has gone. */
package dev.skep.server.http;
