/** The session behind a connection, with nothing of Avatica in it. The server and the command line use it too. Internal. */
package dev.skep.jdbc.backend;
