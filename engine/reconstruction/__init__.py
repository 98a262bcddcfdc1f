"""Networks that explain some proteins: ranked paths, trees and signed networks."""
