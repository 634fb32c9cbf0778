//! Seeded random games in the prover's fragment.

const DECLARATIONS: &str = "\
enum Colour { red, green, blue }
state a: int = 0
state b: -3..6 = 0
state flag: bool = false
state colour: Colour = red
state pair: array[2] of int = 0
state row: list[3] of int = [0, 0]
";

pub struct Writer {
    random: fastrand::Rng,
    /// The ints that are in scope, besides the state.
    locals: Vec<String>,
    names_made: usize,
    may_call: bool,
}

impl Writer {
    pub fn game(seed: u64) -> String {
        let mut writer = Self {
            random: fastrand::Rng::with_seed(seed),
            locals: Vec::new(),
            names_made: 0,
            may_call: false,
        };
        let mut lines = vec![DECLARATIONS.to_owned(), writer.function()];
        writer.may_call = true;
        for number in 0..writer.random.usize(1..3) {
            lines.push(writer.family(number));
        }
        for _ in 0..writer.random.usize(1..3) {
            lines.push(writer.end());
        }
        lines.join("\n")
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn new_local(&mut self) -> String {
        self.names_made += 1;
        self.locals.push(format!("x{}", self.names_made));
        format!("x{}", self.names_made)
    }

    fn scoped(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.locals.len();
        let text = write(self);
        self.locals.truncate(outer);
        text
    }

    fn function(&mut self) -> String {
        self.scoped(|writer| {
            let param = writer.new_local();
            let condition = writer.condition(0);
            let [early, late] = [writer.int(1), writer.int(1)];
            format!("fn f({param}: int) {{ if {condition} {{ return {early} }}; return {late} }}")
        })
    }

    fn family(&mut self, number: usize) -> String {
        self.scoped(|writer| {
            let mut params = Vec::new();
            for _ in 0..writer.random.usize(..3) {
                let domain = writer.domain();
                params.push(format!("{} in {domain}", writer.new_local()));
            }
            let params = match params.is_empty() {
                true => String::new(),
                false => format!("({})", params.join(", ")),
            };
            let guard = match writer.random.u8(..5) {
                0 if number > 0 => " when stuck".to_owned(),
                0..3 => format!(" when {}", writer.condition(1)),
                _ => String::new(),
            };
            format!("move m{number}{params}{guard} {}", writer.block(2, false))
        })
    }

    fn end(&mut self) -> String {
        let condition = match self.random.u8(..3) {
            0 => "stuck".to_owned(),
            _ => format!("{} and {}", self.condition(1), self.condition(0)),
        };
        let results = ["mover wins", "last_mover wins", "first loses", "draw"];
        format!("end when {condition}: {}", self.pick(&results))
    }

    fn domain(&mut self) -> String {
        match self.random.u8(..4) {
            0 => format!("[{}, {}]", self.int(0), self.int(0)),
            1 => self.pick(&["1..2", "1..len(row)", "row"]).to_owned(),
            _ => format!("{}..min(4, {})", self.random.i8(-1..2), self.int(1)),
        }
    }

    fn block(&mut self, depth: u32, is_in_loop: bool) -> String {
        self.scoped(|writer| {
            let count = writer.random.usize(1..3);
            let statements = (0..count).map(|_| writer.statement(depth, is_in_loop));
            format!("{{ {} }}", Vec::from_iter(statements).join("; "))
        })
    }

    fn statement(&mut self, depth: u32, is_in_loop: bool) -> String {
        match self.random.u8(..if depth == 0 { 9 } else { 12 }) {
            0..3 => {
                let operator = self.pick(&["=", "+=", "-="]);
                format!("{} {operator} {}", self.place(), self.int(1))
            }
            3 => format!("flag = {}", self.condition(0)),
            4 => format!("colour = green if {} else blue", self.condition(0)),
            5 if is_in_loop => {
                let leave = self.pick(&["break", "continue"]);
                format!("if {} {{ {leave} }}", self.condition(0))
            }
            5 => format!("require {}", self.condition(1)),
            6 => {
                let value = self.int(1);
                format!("let {} = {value}", self.new_local())
            }
            7 => {
                let [left, right] = [self.place(), self.place()];
                format!("{left}, {right} = {right}, {left}")
            }
            8 if self.random.bool() => format!("row.append({})", self.int(0)),
            8 => format!("row.pop({})", self.index()),
            9 => self.scoped(|writer| {
                let name = writer.new_local();
                format!("for {name} in 1..2 {}", writer.block(depth - 1, true))
            }),
            _ => {
                let condition = self.condition(0);
                let [then, otherwise] = [(); 2].map(|()| self.block(depth - 1, is_in_loop));
                format!("if {condition} {then} else {otherwise}")
            }
        }
    }

    fn index(&mut self) -> String {
        match self.random.u8(..8) {
            0 => self.pick(&["a", "b", "3"]).to_owned(),
            1 | 2 => self.pick(&["a % 2 + 1", "2 - b % 2"]).to_owned(),
            _ => self.pick(&["1", "2"]).to_owned(),
        }
    }

    fn place(&mut self) -> String {
        match self.pick(&["a", "a", "b", "pair", "row"]) {
            list @ ("pair" | "row") => format!("{list}[{}]", self.index()),
            name => name.to_owned(),
        }
    }

    fn int(&mut self, depth: u32) -> String {
        if depth == 0 {
            return match self.random.u8(..4) {
                0 => format!("({})", self.random.i8(-3..5)),
                1 if let Some(local) = self.random.choice(&self.locals) => local.clone(),
                _ => self.place(),
            };
        }
        let [a, b] = [self.int(depth - 1), self.int(0)];
        match self.random.u8(..8) {
            0 | 1 => format!("({a} {} {b})", self.pick(&["+", "-"])),
            2 => {
                let constant = self.pick(&["2", "3", "(-2)"]);
                format!("({a} {} {constant})", self.pick(&["*", "//", "%"]))
            }
            3 => {
                let function = self.pick(&["min", "max", "xor", "bit_and", "bit_or"]);
                format!("{function}({a}, {b})")
            }
            4 => format!("({a} if {} else {b})", self.condition(0)),
            5 if self.may_call => format!("f({a})"),
            5 | 6 => {
                let wholes = [
                    "sum(pair)",
                    "len(row)",
                    "max(row)",
                    "abs(a)",
                    "ceil_div(a, 2)",
                ];
                self.pick(&wholes).to_owned()
            }
            _ => self.scoped(|writer| {
                let name = writer.new_local();
                format!("count({name} > {a} for {name} in row if {name} != {b})")
            }),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        if depth > 0 && self.random.bool() {
            let [a, b] = [self.condition(0), self.condition(0)];
            return format!("({a} {} {b})", self.pick(&["and", "or", "and not"]));
        }
        let [a, b] = [self.int(depth), self.int(0)];
        match self.random.u8(..8) {
            0 => {
                let facts = [
                    "flag",
                    "(colour == red)",
                    "(mover == first)",
                    "(pair == row)",
                ];
                self.pick(&facts).to_owned()
            }
            1 if self.random.bool() => format!("is_power_of_two({a})"),
            1 => format!("bit({a}, 1)"),
            2 => format!("({a} in {})", self.pick(&["row", "0..b", "[1, 3]"])),
            _ => format!("({a} {} {b})", self.pick(&["<", "<=", ">", "==", "!="])),
        }
    }
}
