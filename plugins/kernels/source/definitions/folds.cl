// What each fold starts from.

//@ add_identity multiply_identity: complex
FUNCTION T NAME_T() { return complex_R(NAME_R(), (R)0); }

//@ add_identity: any
FUNCTION T add_identity_T() { return (T)0; }

//@ multiply_identity: any
FUNCTION T multiply_identity_T() { return (T)1; }

//@ minimum_identity maximum_identity: real
FUNCTION T NAME_T() { return (T)QUIET_NAN; }

//@ minimum_identity: logical
FUNCTION T minimum_identity_T() { return (T)1; }

//@ minimum_identity: integer
FUNCTION T minimum_identity_T() { return (T)highest_T; }

//@ maximum_identity: logical integer
FUNCTION T maximum_identity_T() { return (T)lowest_T; }
