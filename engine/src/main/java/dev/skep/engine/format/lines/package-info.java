/** What the formats of text share: lines, their encodings and codecs, and the handling of malformed records. */
package dev.skep.engine.format.lines;
