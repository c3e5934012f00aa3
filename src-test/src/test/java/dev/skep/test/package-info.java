/** Tests of the whole product through JDBC, judged by recorded results, by DuckDB and by Spark. */
package dev.skep.test;
