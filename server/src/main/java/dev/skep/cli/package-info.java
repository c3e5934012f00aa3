/** The {@code skep} command. */
package dev.skep.cli;
