/**
 * Reaches a PostgreSQL server as libpq, and so psql, would. The JDBC driver speaks the protocol,
 * but knows neither libpq's strings, variables and files nor its sockets and rules for TLS.
 */
@NullMarked
package dev.queryarena.engine.libpq;

import org.jspecify.annotations.NullMarked;
