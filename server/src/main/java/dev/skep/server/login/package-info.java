/** A server's users, their roles and their passwords. It knows no protocol. */
package dev.skep.server.login;
