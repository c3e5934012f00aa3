/** The embedded catalog: JSON files in the warehouse. */
package dev.skep.engine.catalog.file;
