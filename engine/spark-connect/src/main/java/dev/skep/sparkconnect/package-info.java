/** The engine's Spark Connect client, over the generated stubs in Spark's own client jar. It loads no Scala. */
package dev.skep.sparkconnect;
