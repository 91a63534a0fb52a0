// Runs the program on `run`, which is one point. The file that includes this one has defined where
// the ELEMENT of each load and store is. Each access stays where the program has it, so that many
// operands need few registers.
@load #define LOAD_$n ELEMENT_$n
@store #define STORE_$n(value) ELEMENT_$n = value
@position #define POSITION_$n START($n)
@draw block_$T block$n = no_block_$T();
$program
