/** Speaks to Avatica's driver and to Skep's own, whose messages travel in Avatica's envelope. */
package dev.skep.server.avatica;
