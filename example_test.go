package krait_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"testing/fstest"
	"time"

	"github.com/krait/krait"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	ctx := context.Background()
	e, err := krait.New(krait.WithStdout(os.Stdout))
	check(err)
	defer e.Close()

	check(e.Set("greet", func(name string) (string, error) { return "Hello, " + name, nil }))
	check(e.Exec(ctx, "def area(r): return 3.14 * r * r\nprint(greet('Ada'))"))
	area, err := e.Call(ctx, "area", 2.0)
	check(err)
	fmt.Println(area)
	// Output:
	// Hello, Ada
	// 12.56
}

func ExampleEngine_Get() {
	type Order struct {
		Item  string  `krait:"item"`
		Price float64 `krait:"price"`
	}
	ctx := context.Background()
	e, err := krait.New()
	check(err)
	defer e.Close()
	check(e.Exec(ctx, "def dearest(orders): return max(orders, key=lambda o: o.price)"))

	var dearest func(context.Context, []Order) (Order, error)
	check(e.Get(ctx, "dearest", &dearest))
	fmt.Println(dearest(ctx, []Order{{"tea", 3}, {"cake", 4.5}}))
	// Output: {cake 4.5} <nil>
}

func ExampleEngine_SetModule() {
	rules := fstest.MapFS{"rules.py": {Data: []byte("import shop\ndef total(n): return shop.price('tea') * n")}}
	e, err := krait.New(krait.WithModules(rules))
	check(err)
	defer e.Close()
	check(e.SetModule("shop", map[string]any{"price": func(item string) int { return len(item) }}))

	fmt.Println(e.Eval(context.Background(), "__import__('rules').total(4)"))
	// Output: 12 <nil>
}

func ExampleEngine_Exec_timeout() {
	e, err := krait.New()
	check(err)
	defer e.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	err = e.Exec(ctx, "while True: pass")
	fmt.Println(errors.Is(err, context.DeadlineExceeded))
	// Output: true
}

func ExampleCompile() {
	program, err := krait.Compile("ratio.py", "print(12 // n)")
	check(err)
	for _, n := range []int{4, 0} {
		e, err := krait.New(krait.WithStdout(os.Stdout))
		check(err)
		check(e.Set("n", n))
		var exception *krait.Error
		if errors.As(e.Run(context.Background(), program), &exception) {
			fmt.Print(exception.Traceback)
		}
		check(e.Close())
	}
	// Output:
	// 3
	// Traceback (most recent call last):
	//   File "ratio.py", line 1, in <module>
	//     print(12 // n)
	//           ~~~^^~~
	// ZeroDivisionError: integer division or modulo by zero
}
