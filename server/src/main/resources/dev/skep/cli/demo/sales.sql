DROP TABLE IF EXISTS raw_sales;
CREATE TABLE raw_sales (sold_at TIMESTAMP, shop STRING, item STRING, quantity INT, price DECIMAL(6,2))
USING csv OPTIONS (header 'true', path '${csv}');

DROP TABLE IF EXISTS sales;
CREATE TABLE sales (item STRING, quantity INT, amount DECIMAL(10,2))
PARTITIONED BY (day DATE, shop STRING) STORED AS PARQUET;

INSERT INTO sales PARTITION (day, shop)
SELECT item, quantity, quantity * price, CAST(sold_at AS DATE), shop FROM raw_sales;

-- One shop gave 10% off on one day: replace just that partition.
INSERT OVERWRITE sales PARTITION (day = '2025-05-02', shop = 'harbour')
SELECT item, quantity, amount * 0.9 FROM sales WHERE day = '2025-05-02' AND shop = 'harbour';

SELECT day, shop, sum(quantity) AS items, sum(amount) AS revenue
FROM sales GROUP BY day, shop ORDER BY day, shop;
