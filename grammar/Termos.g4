// The scenario language. docs/language.md gives its meaning.
//
// No word is reserved, so `name` takes the keywords too. Where a text has two readings, the earlier alternative
// holds; so `updates`, `tolerate`, `if`, `select`, `sum` and `closure` come after the reading of those words as names.
// A few tokens settle nearly every decision, and SLL prediction is enough for all but `if` (see parse.cpp).
grammar Termos;

file        : declaration* EOF ;
declaration : PARAM name EQUAL expression | LINK word AT_MOST expression | USE STRING
            | function | zone | stateRule | waiver | scenario ;
// What `--set` gives a param.
value       : expression EOF ;

function  : DEFINE name LPAREN names RPAREN EQUAL expression ;
zone      : ZONE name EQUAL corner COMMA corner (COMMA corner)+ ;
corner    : LPAREN expression COMMA expression RPAREN ;
stateRule : ON form (verb=(PUT | ADD) (name patterns | row patterns?) (FOR expression)? | verb=ERASE row) ;
row       : name DOT word LBRACKET expression RBRACKET ;
waiver    : WAIVE name (WHERE expression)? STRING ;

scenario      : SCENARIO name STRING? LBRACE ROLES names configuration* oncePer? tolerance?? statement* RBRACE ;
configuration : CONFIG name LBRACE constraint* RBRACE ;
oncePer       : ONCE PER VARIABLE (COMMA VARIABLE)* (FOR expression)? ;
tolerance     : TOLERATE expression (PER group (COMMA group)*)? ;
group         : name | VARIABLE ;

// The link is two tokens, so that `1--1` stays a subtraction.
constraint
  : WHERE expression
  | ABSENT name
  | name MINUS MINUS name (COLON (word (BAR word)* | VARIABLE))?
  | name NO_LINK name
  | name patterns
  | row patterns?
  ;

statement
  : event
  | name RECEIVES name
  | keyword=CHANGE name (GAP expression)?
  | keyword=CHECK expression over?
  | keyword=(AWAIT | WAIT) expression
  | keyword=LET VARIABLE EQUAL expression
  | keyword=PAR over? block (AND block)+
  | keyword=ALT guard over? block (ELSE guard block)* (ELSE block)?
  | keyword=OPT guard over? block
  | keyword=EITHER block (OR block)+
  | keyword=CONSIDER word (COMMA word)* over? block
  | keyword=WITHOUT form (COMMA form)* block
  | keyword=(WITHIN | REPEAT) expression block
  | keyword=ASSERT (WITHIN expression)? (UNLESS CHANGE)? block
  | keyword=ASSERT expression
  // Read only to say what to write instead.
  | keyword=UML_FRAGMENT (guard | word (COMMA word)* | INTEGER | LPAREN INTEGER COMMA (INTEGER | TIMES) RPAREN)?
    over? block ((AND | OR | ELSE) block)*
  | update
  ;

// The name `any` stands for a peer that is no role.
event    : (label=name EQUAL)? role=name (ARROW names COLON | DOES) word patterns? (WHERE where=expression)? ;
update   : (label=name EQUAL)? role=name UPDATES word (LBRACKET key=expression RBRACKET)? patterns?
           (WHERE where=expression)? ;
form     : event | update ;
patterns : LPAREN word EQUAL expression (COMMA word EQUAL expression)* RPAREN ;
guard    : LPAREN expression RPAREN ;
over     : OVER names ;
block    : LBRACE statement* RBRACE ;
names    : name (COMMA name)* ;

// Tightest first. Comparisons do not chain; that is refused after parsing, with a better message.
expression
  : operand
  | op=MINUS expression
  | expression op=(TIMES | DIVIDE | MOD) expression
  | expression op=(PLUS | MINUS) expression
  | expression op=(EQUAL | AT_MOST | COMPARISON | SET_COMPARISON) expression
  | op=NOT expression
  | expression op=AND expression
  | expression op=(OR | XOR) expression
  | <assoc=right> expression op=IMPLIES expression
  | op=(FORALL | EXISTS | SELECT | SUM) name IN expression COLON expression
  | op=CLOSURE name FROM expression COLON expression
  | op=IF expression THEN expression ELSE expression
  ;

operand
  : literal=(INTEGER | REAL | DURATION | STRING | BOOLEAN)
  | VARIABLE
  | name DOT word (LBRACKET expression RBRACKET (DOT word)?)?
  | callee=valueName LPAREN (expression (COMMA expression)*)? RPAREN
  | valueName
  | LBRACKET (expression (COMMA expression)*)? RBRACKET
  | LPAREN expression RPAREN
  ;

word : name | STRING ;
name : valueName | NOT | BOOLEAN ;
valueName
  : NAME | PARAM | LINK | SCENARIO | ROLES | CONFIG | ABSENT | WHERE | ONCE | PER | FOR | DOES | RECEIVES | GAP | OVER
  | ELSE | UNLESS | FORALL | EXISTS | IN | AND | OR | XOR | IMPLIES | MOD | SET_COMPARISON | UML_FRAGMENT
  | CHANGE | CHECK | AWAIT | WAIT | LET | PAR | ALT | OPT | EITHER | CONSIDER | WITHOUT | WITHIN | REPEAT | ASSERT
  | USE | DEFINE | ZONE | ON | WAIVE | PUT | ADD | ERASE | TOLERATE | UPDATES | IF | THEN | SELECT | SUM | CLOSURE | FROM
  ;

// monitor/language/tokens.h tests for ranges of these, so their order matters.
CHANGE   : 'change' ;
CHECK    : 'check' ;
AWAIT    : 'await' ;
WAIT     : 'wait' ;
LET      : 'let' ;
PAR      : 'par' ;
ALT      : 'alt' ;
OPT      : 'opt' ;
EITHER   : 'either' ;
CONSIDER : 'consider' ;
WITHOUT  : 'without' ;
WITHIN   : 'within' ;
REPEAT   : 'repeat' ;
ASSERT   : 'assert' ;
PARAM    : 'param' ;
LINK     : 'link' ;
SCENARIO : 'scenario' ;
ROLES    : 'roles' ;
CONFIG   : 'config' ;
ABSENT   : 'absent' ;
WHERE    : 'where' ;
ONCE     : 'once' ;
PER      : 'per' ;
FOR      : 'for' ;
DOES     : 'does' ;
RECEIVES : 'receives' ;
GAP      : 'gap' ;
OVER     : 'over' ;
ELSE     : 'else' ;
UNLESS   : 'unless' ;
FORALL   : 'forall' ;
EXISTS   : 'exists' ;
IN       : 'in' ;
NOT      : 'not' ;
AND      : 'and' ;
OR       : 'or' ;
XOR      : 'xor' ;
IMPLIES  : 'implies' ;
MOD      : 'mod' ;
BOOLEAN        : 'true' | 'false' ;
SET_COMPARISON : ('in' | 'ex') 'cludes' 'All'? ;
UML_FRAGMENT   : 'loop' | 'neg' | 'strict' | 'ignore' | 'break' | 'critical' | 'seq' ;
USE            : 'use' ;
DEFINE         : 'define' ;
ZONE           : 'zone' ;
ON             : 'on' ;
WAIVE          : 'waive' ;
PUT            : 'put' ;
ADD            : 'add' ;
ERASE          : 'erase' ;
TOLERATE       : 'tolerate' ;
UPDATES        : 'updates' ;
IF             : 'if' ;
THEN           : 'then' ;
SELECT         : 'select' ;
SUM            : 'sum' ;
CLOSURE        : 'closure' ;
FROM           : 'from' ;
NAME           : Letter NamePart* ;

VARIABLE : '$' NamePart+ ;
INTEGER  : Digits ;
REAL     : Number ;
DURATION : Number ('ns' | 'us' | 'ms' | 's' | 'min' | 'h') ;
STRING   : '"' (~["\\\r\n] | '\\' ~[\r\n])* '"' ;

ARROW      : '->' ;
NO_LINK    : '-/-' ;
EQUAL      : '=' ;
AT_MOST    : '<=' ;
COMPARISON : '<>' | '!=' | '<' | '>' | '>=' ;
PLUS       : '+' ;
MINUS      : '-' ;
TIMES      : '*' ;
DIVIDE     : '/' ;
COMMA      : ',' ;
COLON      : ':' ;
DOT        : '.' ;
BAR        : '|' ;
LPAREN     : '(' ;
LBRACKET   : '[' ;
RPAREN     : ')' ;
RBRACKET   : ']' ;
LBRACE     : '{' ;
RBRACE     : '}' ;

COMMENT : '#' ~[\r\n]* -> skip ;
SPACE   : [ \t\r\n\f\u00A0\u2000-\u200B\u202F\u3000\uFEFF]+ -> skip ;

// Mistakes. With these the lexer accepts every text, and each gets a message of its own.
BAD_UNIT     : Number Letter+ ;
OPEN_STRING  : '"' (~["\\\r\n] | '\\' ~[\r\n])* ;
OTHER_QUOTES : '\'' ~['\r\n]* '\'' | [\u2018\u201C\u201E] ~[\u2019\u201C\u201D"\r\n]* [\u2019\u201C\u201D"] ;
OTHER_COMMENT : '//' ~[\r\n]* | '/*' .*? ('*/' | EOF) ;
STRAY        : '==' | '&&' | '||' | '=>' | . ;

fragment Digits   : [0-9]+ ;
fragment Number   : (Digits ('.' Digits)? | '.' Digits) ([eE] [+\-]? Digits)? ;
fragment NamePart : Letter | [0-9] ;
// Whole blocks of scripts, without those of punctuation and symbols: \p{L} would take milliseconds to load.
fragment Letter
  : [a-zA-Z_\u00AA\u00B5\u00BA\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u1FFF\u200C\u200D\u2070-\u218F\u2C00-\u2DFF]
  | [\u3005-\uD7FF\uF900-\uFDFF\uFE70-\uFEFC\uFF21-\uFF3A\uFF41-\uFF5A\uFF66-\uFFDC\u{10000}-\u{EFFFF}]
  ;
