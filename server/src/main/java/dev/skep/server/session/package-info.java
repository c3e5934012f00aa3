/**
 * What every protocol shares: the limits, and each user's connections, statements and results. It knows no protocol.
 *
 * <p>A protocol gets a {@code User} from the logins, opens a connection in {@code Connections}, and does its work
 * in {@code ServedConnection.inTurn}. It sends failures as {@code ShownErrors} gives them.
 */
package dev.skep.server.session;
