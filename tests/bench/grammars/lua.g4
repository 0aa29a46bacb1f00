// Lua 5.4, with the names of its standard library. Few variable names make most uses defined.
grammar lua;

start
    : 'local' 'a' ',' 'b' ',' 't' ',' 's' ',' 'f' '=' NUMBER ',' NUMBER ',' table ',' STRING ','
      'function' body top_statement+ EOF ;
top_statement : statement | 'pcall' '(' 'function' '(' '...' ')' block 'end' ')' ';' ;
block : statement* ('return' expressions? | 'break')? ;
statement
    : variable (',' variable)* '=' expressions ';'
    | call ';'
    | library_call ';'
    | '::' name '::'
    | 'goto' name
    | 'do' block 'end'
    | 'while' expression 'do' block 'end'
    | 'repeat' block 'until' expression ';'
    | 'if' expression 'then' block ('elseif' expression 'then' block)* ('else' block)? 'end'
    | 'for' name '=' number ',' number (',' number)? 'do' block 'end'
    | 'for' name (',' name)? 'in' iterator 'do' block 'end'
    | 'function' name (('.' | ':') field_name)? body
    | 'local' 'function' name body
    | 'local' name attribute? (',' name attribute?)* ('=' expressions)? ';' ;
attribute : '<' ('const' | 'close') '>' ;
iterator
    : ('pairs' | 'ipairs') '(' table_value ')' | 'utf8.codes' '(' text ')'
    | 'string.gmatch' '(' text ',' pattern (',' number)? ')' | expressions ;
name : 'a' | 'b' | 't' | 's' | 'f' | NAME ;
field_name : name | metamethod ;
variable : name | prefix '[' expression ']' | prefix '.' field_name ;
prefix : variable | call | '(' expression ')' ;
call : prefix (':' field_name)? ('(' expressions? ')' | table | STRING) ;
body : '(' (name (',' name)* (',' '...')? | '...')? ')' block 'end' ;
expressions : expression (',' expression)* ;
expression
    : 'nil' | 'false' | 'true' | '...' | '_ENV' | number | text | table_value | function_value
    | prefix | library_call | ('not' | '-' | '#' | '~') expression
    | expression ('<' | '>' | '<=' | '>=' | '~=' | '==' | 'and' | 'or' | '..') expression
    | expression arithmetic expression ;
arithmetic : '+' | '-' | '*' | '/' | '//' | '%' | '^' | '&' | '|' | '~' | '<<' | '>>' ;
number
    : NUMBER | DIGIT | 'a' | 'b' | '-' number | '#' ('t' | 's') | '(' number arithmetic number ')'
    | 'math.huge' | 'math.pi' | 'math.maxinteger' | 'math.mininteger'
    | MATH_FUNCTION '(' number (',' number)? ')' | 'math.random' '(' ')' ;
text : STRING | 's' | '(' text '..' (text | number) ')' | 'tostring' '(' expression ')' | text_call ;
table_value : 't' | table | 'setmetatable' '(' table_value ',' metatable ')' ;
function_value : 'f' | 'function' body | 'error' | 'coroutine.yield' | 'math.max' ;
table : '{' (field ((',' | ';') field)*)? '}' ;
field : ('[' expression ']' '=' | field_name '=')? expression ;
metatable : '{' meta_field (',' meta_field)* '}' ;
meta_field
    : metamethod '=' (function_value | table_value) | '__mode' '=' ('"k"' | '"v"' | '"kv"')
    | ('__name' | '__metatable') '=' text ;
metamethod
    : '__index' | '__newindex' | '__call' | '__gc' | '__close' | '__len' | '__eq' | '__lt' | '__le'
    | '__concat' | '__unm' | '__add' | '__sub' | '__mul' | '__div' | '__mod' | '__pow' | '__idiv'
    | '__band' | '__bor' | '__bxor' | '__shl' | '__shr' | '__bnot' | '__tostring' | '__pairs' ;
thread : 'coroutine.create' '(' function_value ')' | 'coroutine.running' '(' ')' | name ;
pattern : PATTERN | STRING ;
text_call
    : 'string.format' '(' FORMAT (',' expression)* ')'
    | 'string.gsub' '(' text ',' pattern ',' (text | '"%1%0%%"' | table_value | function_value)
      (',' number)? ')'
    | ('string.sub' | 'string.rep' | 'string.byte') '(' text ',' number (',' (number | text))? ')'
    | ('string.upper' | 'string.lower' | 'string.reverse' | 'string.len') '(' text ')'
    | ('string.char' | 'utf8.char') '(' number (',' number)* ')'
    | 'string.pack' '(' PACK_FORMAT (',' (number | text))* ')'
    | 'string.dump' '(' function_value (',' 'true')? ')'
    | 'table.concat' '(' table_value (',' text (',' number (',' number)?)?)? ')' ;
library_call
    : text_call
    | ('string.find' | 'string.match') '(' text ',' pattern (',' number (',' 'true')?)? ')'
    | ('string.unpack' | 'string.packsize') '(' PACK_FORMAT ',' text (',' number)? ')'
    | ('utf8.len' | 'utf8.offset' | 'utf8.codepoint') '(' text (',' number (',' number)?)? ')'
    | ('table.insert' | 'table.remove' | 'table.unpack' | 'next' | 'rawget' | 'rawset' | 'rawlen')
      '(' table_value (',' number)? (',' expression)? ')'
    | 'table.sort' '(' table_value (',' function_value)? ')'
    | 'table.move' '(' table_value ',' number ',' number ',' number (',' table_value)? ')'
    | 'setmetatable' '(' table_value ',' metatable ')'
    | 'tonumber' '(' text (',' number)? ')'
    | ('pcall' | 'xpcall') '(' function_value (',' function_value)? (',' expressions)? ')'
    | 'coroutine.wrap' '(' function_value ')' '(' expressions? ')'
    | ('coroutine.resume' | 'coroutine.status' | 'coroutine.close' | 'coroutine.isyieldable')
      '(' thread (',' expressions)? ')'
    | 'collectgarbage' '(' (COLLECTOR_OPTION (',' number)*)? ')'
    | ('assert' | 'error' | 'type' | 'select' | 'rawequal' | 'getmetatable' | 'warn' | 'table.pack'
      | 'coroutine.yield' | 'coroutine.create' | 'math.randomseed') '(' expressions? ')' ;

MATH_FUNCTION
    : 'math.' ('abs' | 'ceil' | 'floor' | 'sqrt' | 'exp' | 'log' | 'sin' | 'cos' | 'tan' | 'asin'
      | 'acos' | 'atan' | 'deg' | 'rad' | 'fmod' | 'modf' | 'tointeger' | 'type' | 'ult' | 'min'
      | 'max' | 'random') ;
COLLECTOR_OPTION
    : '"' ('collect' | 'step' | 'count' | 'stop' | 'restart' | 'isrunning' | 'generational'
      | 'incremental' | 'setpause' | 'setstepmul') '"' ;
NAME : [a-z_] [a-z0-9_]* ;
DIGIT : [0-9] ;
NUMBER : [0-9]+ ('.' [0-9]*)? ([eE] '-'? [0-9]+)? | '0x' [0-9a-f]+ ('.' [0-9a-f]+)? ('p' '-'? [0-9])? ;
FORMAT : '"' ('%' [-+ #0]? [1-9]? ('.' [0-9])? [acdeEfgGiopqsxX%])+ '"' ;
PACK_FORMAT : '"' ([<>=!bBhHlLjJTfdnxzX ] | [iIsc] [1-9] [0-6]?)+ '"' ;
PATTERN : '"' '^'? PATTERN_ITEM+ '$'? '"' ;
fragment PATTERN_ITEM
    : ([a-c.] | '%' [acdglpsuwxADSW1] | '[' '^'? ('a-z' | '%d' | [a-c])+ ']') [*+?-]?
    | '(' PATTERN_ITEM* ')' | '%b()' | '%f[a-z]' ;
STRING : '"' CHARACTER* '"' | '\'' CHARACTER* '\'' | '[[' [a-z\n]* ']]' | '[=[' [a-z\]]* ']=]' ;
fragment CHARACTER
    : [a-c] | [0-9] | ~["'\\\r\n] | '\\' ([abfnrtvz"\\\n] | [0-9]+ | 'x' [0-9a-f] [0-9a-f] | 'u{' [0-9a-f]+ '}') ;
COMMENT : ('--[[' .*? ']]' | '--' [a-z ]* '\n') -> skip ;
SPACE : [ \t\r\n]+ -> skip ;
