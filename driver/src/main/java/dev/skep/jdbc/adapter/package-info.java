/** Adapters for other tools, which find them as services. Each is loaded only by its tool. Internal. */
package dev.skep.jdbc.adapter;
