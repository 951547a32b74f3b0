"""The example that totals sales by customer, and compares the totals with the host's."""

from support import ProgramTest, main, run


class GroupBy(ProgramTest):
    def test_totals(self) -> None:
        for sales, customers, groups in ("0", "5", "0"), ("1", "9", "1"), ("300000", "40", "40"):
            self.assertRegex(self.output_of(run("GROUP_BY", sales, customers)), f"^{groups} customers spent")

    def test_nearly_a_group_for_each_sale(self) -> None:
        self.assertRegex(self.output_of(run("GROUP_BY", "50000", "9000000")), r"^49\d\d\d customers spent")

    def test_mistakes(self) -> None:
        self.assert_refused(run("GROUP_BY", "8"), 2, "Usage")
        self.assert_refused(run("GROUP_BY", "8", "0"), 2, "CUSTOMERS is '0'")


if __name__ == "__main__":
    main()
