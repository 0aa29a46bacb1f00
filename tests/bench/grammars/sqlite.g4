// SQLite 3.40. A script stops at its first error, so it starts with two tables, and most names
// come from short lists.
grammar sqlite;

start
    : 'CREATE' 'TABLE' 't' definition ';' 'CREATE' 'TABLE' 'u' definition ';'
      (rows ';')* (statement ';')+ EOF ;
definition
    : '(' 'a' column_type ',' 'b' column_type ',' 'c' column_type (',' table_constraint)* ')'
      ('WITHOUT' 'ROWID' | 'STRICT')? ;
rows : 'INSERT' 'INTO' table 'VALUES' row (',' row)* ;
row : '(' literal ',' literal ',' literal ')' ;
statement : ('EXPLAIN' ('QUERY' 'PLAN')?)? (select | with? change) | select | change | schema | control ;
change : rows | insert | update | delete ;
schema
    : 'CREATE' 'TEMP'? 'TABLE' if_not_exists? new_name (definition | 'AS' select)
    | 'CREATE' 'UNIQUE'? 'INDEX' if_not_exists? index 'ON' table '(' terms ')' where?
    | 'CREATE' 'TEMP'? 'VIEW' if_not_exists? new_name columns? 'AS' select
    | 'CREATE' 'TEMP'? 'TRIGGER' if_not_exists? index ('BEFORE' | 'AFTER' | 'INSTEAD' 'OF')?
      ('DELETE' | 'INSERT' | 'UPDATE' ('OF' column)?) 'ON' table ('FOR' 'EACH' 'ROW')?
      ('WHEN' expression)? 'BEGIN' ((change | select) ';')+ 'END'
    | 'ALTER' 'TABLE' table ('RENAME' 'TO' new_name | 'RENAME' column 'TO' NAME
      | 'ADD' NAME column_type | 'DROP' column)
    | 'DROP' ('TABLE' | 'VIEW') ('IF' 'EXISTS')? table
    | 'DROP' ('INDEX' | 'TRIGGER') ('IF' 'EXISTS')? index ;
control
    : 'BEGIN' ('DEFERRED' | 'IMMEDIATE' | 'EXCLUSIVE')? | 'COMMIT' | 'ROLLBACK' ('TO' index)?
    | 'SAVEPOINT' index | 'RELEASE' index | 'ANALYZE' table? | 'REINDEX' (table | collation)?
    | 'VACUUM' | 'PRAGMA' pragma ('=' (literal | table | index | pragma_value))? ;
pragma
    : 'foreign_keys' | 'integrity_check' | 'quick_check' | 'foreign_key_check' | 'foreign_key_list'
    | 'table_info' | 'table_xinfo' | 'table_list' | 'index_list' | 'index_info' | 'index_xinfo'
    | 'auto_vacuum' | 'incremental_vacuum' | 'page_size' | 'cache_size' | 'journal_mode' | 'encoding'
    | 'recursive_triggers' | 'reverse_unordered_selects' | 'automatic_index' | 'optimize'
    | 'case_sensitive_like' | 'count_changes' | 'function_list' | 'collation_list' | 'database_list'
    | 'locking_mode' | 'secure_delete' | 'user_version' | 'writable_schema' | 'max_page_count' ;
pragma_value : 'ON' | 'OFF' | 'FULL' | 'MEMORY' | 'EXCLUSIVE' | 'UTF16' | 'UTF16be' ;
if_not_exists : 'IF' 'NOT' 'EXISTS' ;
table : 't' | 'u' | 'main' '.' 't' | 'v' ;
new_name : 'v' | NAME ;
index : 'i' | 'j' ;
column : 'a' | 'b' | 'c' ;
columns : '(' column (',' column)* ')' ;
collation : 'NOCASE' | 'RTRIM' | 'BINARY' ;
type : 'INTEGER' | 'TEXT' | 'REAL' | 'BLOB' | 'NUMERIC' | 'ANY' | 'VARCHAR' '(' DIGIT ')' ;
column_type : type? column_constraint* ;
column_constraint
    : 'PRIMARY' 'KEY' 'DESC'? conflict? 'AUTOINCREMENT'? | ('NOT' 'NULL' | 'UNIQUE') conflict?
    | 'CHECK' '(' expression ')' | 'DEFAULT' literal | 'COLLATE' collation | reference
    | 'AS' '(' expression ')' 'STORED'? ;
table_constraint
    : ('PRIMARY' 'KEY' | 'UNIQUE') columns conflict? | 'CHECK' '(' expression ')'
    | 'FOREIGN' 'KEY' columns reference ;
reference
    : 'REFERENCES' table columns? ('ON' ('DELETE' | 'UPDATE') action)*
      ('DEFERRABLE' 'INITIALLY' 'DEFERRED')? ;
action : 'SET' ('NULL' | 'DEFAULT') | 'CASCADE' | 'RESTRICT' ;
conflict : 'ON' 'CONFLICT' resolution ;
resolution : 'ROLLBACK' | 'ABORT' | 'FAIL' | 'IGNORE' | 'REPLACE' ;
insert
    : ('INSERT' ('OR' resolution)? | 'REPLACE') 'INTO' table
      ('DEFAULT' 'VALUES' | ('VALUES' row | 'SELECT' '*' 'FROM' table where? | '(' column ')' select)
      ('ON' 'CONFLICT' columns? 'DO' ('NOTHING' | 'UPDATE' assignments where?))?) returning? ;
update : 'UPDATE' ('OR' resolution)? table assignments ('FROM' sources)? where? returning? ;
assignments : 'SET' assignment (',' assignment)* ;
assignment : (column | 'rowid') '=' expression | '(' column ',' column ')' '=' pair ;
delete : 'DELETE' 'FROM' table where? returning? ;
returning : 'RETURNING' results ;
where : 'WHERE' condition ;
with : 'WITH' 'RECURSIVE'? 'v' columns? 'AS' ('NOT'? 'MATERIALIZED')? '(' select ')' ;
select
    : with? core (('UNION' 'ALL'? | 'INTERSECT' | 'EXCEPT') core)* order?
      ('LIMIT' literal ('OFFSET' literal)?)? ;
core
    : 'SELECT' 'DISTINCT'? results 'FROM' sources where?
      ('GROUP' 'BY' expressions ('HAVING' condition)?)?
    | 'SELECT' constant_call | 'VALUES' row (',' row)* ;
results : result (',' result)* ;
result : '*' | expression ('AS' column)? | aggregate | window_call ;
sources : source (join source ('ON' condition | 'USING' columns)?)* ;
join : ',' | 'NATURAL'? ('LEFT' | 'RIGHT' | 'FULL' | 'CROSS')? 'JOIN' ;
source
    : table ('AS' 'x')? ('INDEXED' 'BY' index | 'NOT' 'INDEXED')? | '(' select ')' ('AS' 'x')?
    | '(' sources ')' | ('json_each' | 'json_tree') '(' JSON (',' JSON_PATH)? ')' | 'sqlite_master'
    | 'pragma_table_info' '(' STRING ')' ;
order : 'ORDER' 'BY' terms ;
terms : term (',' term)* ;
term : (column | expression) ('COLLATE' collation)? 'DESC'? ('NULLS' ('FIRST' | 'LAST'))? ;
expressions : expression (',' expression)* ;
pair : '(' (expression ',' expression | 'SELECT' column ',' column 'FROM' sources where?) ')' ;
scalar_select : '(' 'SELECT' result 'FROM' sources where? order? ')' ;
column_reference : column | ('t' | 'u' | 'x' | 'new' | 'old' | 'excluded') '.' column | 'rowid' ;
comparison : '=' | '<' | '<=' | '>' | '>=' | '!=' | 'IS' 'NOT'? ;
condition
    : column_reference comparison expression | pair comparison pair | pair 'IN' pair
    | expression 'NOT'? 'IN' ('(' expressions? ')' | scalar_select)
    | expression 'NOT'? 'BETWEEN' expression 'AND' expression
    | expression 'NOT'? ('LIKE' | 'GLOB') STRING ('ESCAPE' STRING)? | expression ('ISNULL' | 'NOTNULL')
    | 'NOT' condition | 'EXISTS' '(' select ')' | condition ('AND' | 'OR') condition | expression ;
expression
    : column | column_reference | literal | constant_call | scalar_select | '(' condition ')'
    | ('-' | '+' | '~') expression | expression 'COLLATE' collation
    | expression ('+' | '-' | '*' | '/' | '%' | '||' | '&' | '|' | '<<' | '>>') expression
    | 'CAST' '(' expression 'AS' type ')' | 'RAISE' '(' ('IGNORE' | 'ABORT' ',' STRING) ')'
    | 'CASE' expression? ('WHEN' condition 'THEN' expression)+ ('ELSE' expression)? 'END' ;
constant_call
    : ('abs' | 'hex' | 'length' | 'lower' | 'upper' | 'quote' | 'typeof' | 'unicode' | 'zeroblob'
      | 'randomblob' | 'likely' | 'round' | 'trim' | 'sign' | 'char' | 'json_quote') '(' expression ')'
    | ('coalesce' | 'ifnull' | 'nullif' | 'instr' | 'ltrim' | 'rtrim' | 'substr' | 'round' | 'min'
      | 'max' | 'json_array' | 'json_object') '(' expression ',' expression ')'
    | ('replace' | 'substr' | 'iif') '(' expression ',' expression ',' expression ')'
    | 'printf' '(' FORMAT (',' expression)* ')'
    | ('date' '(' | 'time' '(' | 'datetime' '(' | 'julianday' '(' | 'unixepoch' '('
      | 'strftime' '(' FORMAT ',') (DATE | NUMBER) (',' DATE_MODIFIER)* ')'
    | ('json' | 'json_valid' | 'json_type' | 'json_array_length') '(' JSON ')'
    | ('json_extract' | 'json_remove') '(' JSON (',' JSON_PATH)+ ')' | JSON ('->' | '->>') JSON_PATH
    | ('json_set' | 'json_insert' | 'json_replace') '(' JSON ',' JSON_PATH ',' expression ')'
    | 'json_patch' '(' JSON ',' JSON ')'
    | ('changes' | 'total_changes' | 'last_insert_rowid' | 'random') '(' ')' ;
aggregate
    : ('count' '(' '*' ')' | ('count' | 'sum' | 'avg' | 'total' | 'min' | 'max' | 'group_concat'
      | 'json_group_array') '(' 'DISTINCT'? expression ')'
      | ('group_concat' | 'json_group_object') '(' expression ',' expression ')')
      ('FILTER' '(' where ')')? ;
window_call
    : (aggregate | ('row_number' | 'rank' | 'dense_rank' | 'percent_rank' | 'cume_dist') '(' ')'
      | ('ntile' | 'lag' | 'lead' | 'first_value' | 'last_value') '(' expression ')'
      | ('nth_value' | 'lag' | 'lead') '(' expression ',' DIGIT ')')
      'OVER' '(' ('PARTITION' 'BY' expressions)? order? frame? ')' ;
frame
    : ('ROWS' | 'RANGE' | 'GROUPS') 'BETWEEN' bound 'AND' bound
      ('EXCLUDE' ('CURRENT' 'ROW' | 'GROUP' | 'TIES'))? ;
bound : ('UNBOUNDED' | DIGIT) ('PRECEDING' | 'FOLLOWING') | 'CURRENT' 'ROW' ;
literal : DIGIT | '-'? NUMBER | STRING | BYTES | 'NULL' | 'TRUE' | 'CURRENT_DATE' ;

NAME : [d-z] [a-z0-9]* ;
DIGIT : [0-9] ;
NUMBER : [0-9]+ ('.' [0-9]*)? ('e' '-'? [0-9]+)? | '0x' [0-9a-f]+ ;
BYTES : 'x\'' ([0-9a-f] [0-9a-f])* '\'' ;
DATE : '\'' [12] [0-9] [0-9] [0-9] '-0' [1-9] '-1' [0-9] (' 1' [0-9] ':30' (':59.5')? ('Z' | '+02:00')?)? '\'' ;
DATE_MODIFIER
    : '\'' ([+-] [0-9]+ ' ' ('days' | 'hours' | 'months' | 'years') | 'start of ' ('day' | 'month' | 'year')
      | 'weekday ' [0-6] | 'unixepoch' | 'auto' | 'utc' | 'localtime') '\'' ;
FORMAT : '\'' ('%' [-+0#!,]? [1-9*]? ('.' [0-9])? [cdefgHijJmMqQsSuwWxYz])+ '\'' ;
JSON_PATH : '\'$' ('.' [ab] | '[' ([0-2] | '#' '-1'?) ']')* '\'' ;
JSON : '\'' JSON_CONTAINER '\'' ;
fragment JSON_CONTAINER
    : '[' (JSON_VALUE (',' JSON_VALUE)*)? ']'
    | '{"' [ab] '":' JSON_VALUE (',"' [ab] '":' JSON_VALUE)* '}' ;
fragment JSON_VALUE : JSON_CONTAINER | [0-9] '.5e1'? | 'null' | 'true' | '"' ([ab] | '\\n' | '\\u00e9')* '"' ;
STRING : '\'' ([a-c] | [%_*?] | [0-9] | ~['])* '\'' ;
COMMENT : '/*' .*? '*/' -> skip ;
SPACE : [ \t\r\n]+ -> skip ;
