package dev.fanoutbench.workers.contract;

import dev.fanoutbench.workers.contract.DatabaseServer.Product;

/** A kind of database, with the settings that decide how it stores and compares text. */
enum DatabaseEngine {
  SQLITE(null, "", ""),
  POSTGRESQL(Product.POSTGRESQL, "", ""),
  POSTGRESQL_LATIN1(Product.POSTGRESQL, "ENCODING 'LATIN1' TEMPLATE template0", ""),
  /** MariaDB with Debian's default character set and collation. */
  MARIADB(Product.MARIADB, "CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci", ""),
  MARIADB_LATIN1(Product.MARIADB, "CHARACTER SET latin1", ""),
  /** MariaDB that truncates long text and replaces unknown characters, with only a warning. */
  MARIADB_LATIN1_LAX(
      Product.MARIADB,
      "CHARACTER SET latin1",
      "&jdbcCompliantTruncation=false&sessionVariables=sql_mode=NO_ENGINE_SUBSTITUTION");

  /** The server to start. Null for SQLite. */
  final Product product;

  final String databaseOptions;
  final String urlOptions;

  DatabaseEngine(Product product, String databaseOptions, String urlOptions) {
    this.product = product;
    this.databaseOptions = databaseOptions;
    this.urlOptions = urlOptions;
  }
}
