/**
 * What a {@link dev.skep.connector.Table} can do besides scans and inserts. A table implements those that it has; the
 * engine asks for them, and refuses a statement that needs one which is missing.
 *
 * <p>Public and <b>experimental</b>.
 */
package dev.skep.connector.capability;
