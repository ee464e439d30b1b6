version: 1
schema_file: folder/schema.sql
data:
  hives:
    rows: 20
    fixed: true
    columns:
      site: {pattern: "{Forêt|Roof} {row}"}
  harvests:
    rows: 300
    columns:
      hive_id: {skew: 0.5, coverage: 0.8}
      taken_on: {min: 2015-01-01, max: 2024-12-31, sequence: true}
      kilos: {min: 0.5, max: 30, step: 0.5, nulls: 0.2}
tasks:
  - task_id: one_year
    name: Harvests of a year
    difficulty: easy
    split: test
    task_description: List the harvests of ${year.this}.
    hints: [There is an index on taken_on.]
    slow_query: SELECT id FROM harvests WHERE EXTRACT(YEAR FROM taken_on) = ${year.this}
    reference_query: >-
      SELECT id FROM harvests
      WHERE taken_on >= DATE '${year.this}-01-01' AND taken_on < DATE '${year.next}-01-01'
    traps:
      - SELECT id FROM harvests WHERE taken_on > DATE '${year.this}-01-01'
    parameters:
      year: [{this: 2019, next: 2020}, {this: 2023, next: 2024}]
  - task_id: one_hive
    already_good: true
    sample_data: INSERT INTO hives VALUES (1, 'Roof');
    slow_query: SELECT site FROM hives WHERE id = ${id}
    parameters:
      id: {from: 3, to: 9, step: 2}
